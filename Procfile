web: ninelives web --host 0.0.0.0
worker: ninelives worker
