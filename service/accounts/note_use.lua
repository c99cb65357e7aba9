#!lua
-- Stores when a token was last used, unless it has gone or a later use is there.
local field, used_ms = ARGV[1], tonumber(ARGV[2])
local packed = redis.call('HGET', KEYS[1], field)
if not packed then return 0 end
local token = cjson.decode(packed)
if (tonumber(token.last_used_ms) or 0) >= used_ms then return 0 end
-- cjson writes 14 digits exactly, and a time has 13.
token.last_used_ms = used_ms
redis.call('HSET', KEYS[1], field, cjson.encode(token))
return 1
