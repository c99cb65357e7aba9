#!lua
-- Puts a whole game into Redis, from a backup or back from the archive.
--include chain.lua
local game, annex, texts, archived, schedule = unpack(KEYS)
local id, edition, at_ms, seq, hash, signed, events, annex_seq, annex_hash, annex_signed, annex_events = unpack(ARGV, 1, 11)

if redis.call('EXISTS', game) == 1 then return 0 end
-- The copy in hand may be older than the one that is archived now.
if (redis.call('HGET', archived, id) or '') ~= edition then return 0 end

add_to(game, seq, hash, signed, events)
if annex_seq ~= '0' then add_to(annex, annex_seq, annex_hash, annex_signed, annex_events) end
for at = 12, #ARGV, 2 do redis.call('HSET', texts, ARGV[at], ARGV[at + 1]) end
redis.call('ZADD', schedule, at_ms, id)
return 1
