#!lua
-- Sets when a game is next looked at, unless an append has set it since.
-- With no time, or for a game that is not in Redis, takes it off the schedule.
--include chain.lua
local game, schedule = unpack(KEYS)
local id, hash, at_ms = unpack(ARGV)

local head = head_of(game)
if head ~= '' and head ~= hash then return 0 end
if at_ms == '' or head == '' then return redis.call('ZREM', schedule, id) end
return redis.call('ZADD', schedule, at_ms, id)
