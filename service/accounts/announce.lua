#!lua flags=allow-oom
-- Lists an account as changed. It runs on a full Redis too, since tokens can still be revoked there.
local list, channel = unpack(KEYS)
local id, now_ms, old_ms = unpack(ARGV)
redis.call('ZADD', list, now_ms, id)
redis.call('ZREMRANGEBYSCORE', list, '-inf', old_ms)
-- A wake-up is only a hint, and this user may not be allowed to publish.
redis.pcall('SPUBLISH', channel, id)
return 1
