#!lua
-- Adds a game to a player's open games, if it is among them or there is room.
local open = KEYS[1]
local game_id, now_ms, most = unpack(ARGV)
if not redis.call('ZSCORE', open, game_id) and redis.call('ZCARD', open) >= tonumber(most) then return 0 end
redis.call('ZADD', open, now_ms, game_id)
return 1
