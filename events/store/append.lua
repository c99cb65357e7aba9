#!lua
-- One command's events, atomically. Redis has no rollback, so every check comes before the first write.
local game, deadlines, ended, feed, archived = unpack(KEYS)
local id, prev, seq, hash, signed, events, schedule, at_ms, not_before_ms, facts = unpack(ARGV)

-- The hash and not the number: after a failover, the same number can be another event.
local last = redis.call('XREVRANGE', game, '+', '-', 'COUNT', 1)[1]
local head = last and last[2][2] or ''
if head ~= prev then
  -- This very append may have been applied already, and sent again after its reply was lost.
  local same = redis.call('XRANGE', game, seq .. '-0', seq .. '-0')[1]
  return same and same[2][2] == hash and 'ok' or 'conflict'
end
if not last and redis.call('HEXISTS', archived, id) == 1 then return 'conflict' end

if not_before_ms ~= '0' then
  local time = redis.call('TIME')
  if time[1] * 1000 + math.floor(time[2] / 1000) < tonumber(not_before_ms) then return 'early' end
end

redis.call('XADD', game, seq .. '-0', 'hash', hash, 'signed', signed, 'events', events)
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
