#!lua
-- One event of a game's annex, with its free text if it has any.
--include chain.lua
local annex, game, texts, feed = unpack(KEYS)
local id, prev, seq, hash, signed, events, text_name, text, facts = unpack(ARGV)

if redis.call('EXISTS', game) == 0 then return 'archived' end
local settled = check_head(annex, prev, seq, hash)
if settled then return settled end

add_to(annex, seq, hash, signed, events)
if text_name ~= '' then redis.call('HSET', texts, text_name, text) end
if facts ~= '' then
  redis.call('XADD', feed, '*', 'game', id, 'facts', facts)
else
  -- For the ledger alone. The other readers pass over a line that names no `game`.
  redis.call('XADD', feed, '*', 'annex', id)
end
return 'ok'
