#!lua flags=allow-oom
-- Ends a worker's lease and sets when to look next, unless an append has set that since.
local id, leased_until_ms, next_ms = unpack(ARGV)
if tonumber(redis.call('ZSCORE', KEYS[1], id)) ~= tonumber(leased_until_ms) then return 0 end
if next_ms == '' then return redis.call('ZREM', KEYS[1], id) end
return redis.call('ZADD', KEYS[1], next_ms, id)
