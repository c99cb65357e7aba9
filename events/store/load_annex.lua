#!lua flags=no-writes
-- A game's annex and its free text; or nothing, if the game is not in Redis.
local game, annex, texts = unpack(KEYS)
if redis.call('EXISTS', game) == 0 then return false end
return { redis.call('XRANGE', annex, '-', '+'), redis.call('HGETALL', texts) }
