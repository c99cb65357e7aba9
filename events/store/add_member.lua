#!lua
-- Adds a member to a sorted set, if it is there already or there is room.
local member, now_ms, most = unpack(ARGV)
if not redis.call('ZSCORE', KEYS[1], member) and redis.call('ZCARD', KEYS[1]) >= tonumber(most) then return 0 end
redis.call('ZADD', KEYS[1], now_ms, member)
return 1
