#!lua flags=allow-oom
-- Deletes a game that has been archived, unless it has changed since. A full Redis needs this most.
--include chain.lua
local game, annex, texts, archived, ended = unpack(KEYS)
local id, edition, game_hash, annex_hash = unpack(ARGV)

if head_of(game) ~= game_hash or head_of(annex) ~= annex_hash then return 0 end

redis.call('HSET', archived, id, edition)
redis.call('DEL', game, annex, texts)
redis.call('ZREM', ended, id)
return 1
