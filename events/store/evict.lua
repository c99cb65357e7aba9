#!lua flags=allow-oom
-- Deletes a game that has been archived, unless it has changed since. A full Redis needs this most.
local game, annex, texts, archived, ended = unpack(KEYS)
local id, edition, game_hash, annex_hash = unpack(ARGV)

local function head(stream)
  local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  return last and last[2][2] or ''
end
if head(game) ~= game_hash or head(annex) ~= annex_hash then return 0 end

redis.call('HSET', archived, id, edition)
redis.call('DEL', game, annex, texts)
redis.call('ZREM', ended, id)
return 1
