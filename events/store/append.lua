#!lua
-- One command's events, atomically. Redis has no rollback, so every check comes before the first write.
--include chain.lua
local game, deadlines, ended, feed, archived = unpack(KEYS)
local id, prev, seq, hash, signed, events, schedule, at_ms, not_before_ms, facts = unpack(ARGV)

local settled = check_head(game, prev, seq, hash)
if settled then return settled end
if prev == '' and redis.call('HEXISTS', archived, id) == 1 then return 'conflict' end

if not_before_ms ~= '0' then
  local time = redis.call('TIME')
  if time[1] * 1000 + math.floor(time[2] / 1000) < tonumber(not_before_ms) then return 'early' end
end

add_to(game, seq, hash, signed, events)
if schedule == 'due' then
  redis.call('ZADD', deadlines, at_ms, id)
else
  redis.call('ZREM', deadlines, id)
  redis.call('ZADD', ended, at_ms, id)
end
if facts ~= '' then redis.call('XADD', feed, '*', 'game', id, 'facts', facts) end
-- A user who may not publish must not be told that the write failed.
redis.pcall('SPUBLISH', game, hash)
return 'ok'
