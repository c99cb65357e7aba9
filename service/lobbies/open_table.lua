#!lua
-- Adds a table to a queue, unless someone else has just added one. Gives whichever it is.
local queue = KEYS[1]
local game_id, now_ms, newest_seen_ms, kept_ms = unpack(ARGV)
local unseen = redis.call('ZRANGEBYSCORE', queue, '(' .. newest_seen_ms, '+inf', 'LIMIT', 0, 1)[1]
if unseen then return unseen end
redis.call('ZADD', queue, math.max(now_ms, newest_seen_ms + 1), game_id)
redis.call('PEXPIRE', queue, kept_ms)
return game_id
