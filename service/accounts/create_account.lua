#!lua
-- Creates an account, unless it exists or is marked as erased.
if redis.call('EXISTS', KEYS[1], KEYS[2]) > 0 then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV))
return 1
