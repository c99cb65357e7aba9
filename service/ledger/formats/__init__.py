"""The ledger's formats and proofs. The verifier uses them too, so they need no Redis and no Flask."""
