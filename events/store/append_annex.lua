#!lua
-- One event of a game's annex, with its free text if it has any.
local annex, game, texts, feed = unpack(KEYS)
local id, prev, seq, hash, signed, events, text_name, text, facts = unpack(ARGV)

if redis.call('EXISTS', game) == 0 then return 'archived' end
local last = redis.call('XREVRANGE', annex, '+', '-', 'COUNT', 1)[1]
local head = last and last[2][2] or ''
if head ~= prev then
  -- This very append may have been applied already, with others after it.
  local same = redis.call('XRANGE', annex, seq .. '-0', seq .. '-0')[1]
  return same and same[2][2] == hash and 'ok' or 'conflict'
end

redis.call('XADD', annex, seq .. '-0', 'hash', hash, 'signed', signed, 'events', events)
if text_name ~= '' then redis.call('HSET', texts, text_name, text) end
if facts ~= '' then
  redis.call('XADD', feed, '*', 'game', id, 'facts', facts)
else
  -- For the ledger alone. The other readers pass over a line that names no `game`.
  redis.call('XADD', feed, '*', 'annex', id)
end
return 'ok'
