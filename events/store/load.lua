#!lua flags=no-writes
-- All that Redis holds of a game, at one instant, so that it cannot slip into the archive between reads.
local game, annex, texts, archived = unpack(KEYS)

-- A chain that has lost its end still ends at a true receipt, but its stream remembers the last id.
local function is_cut(stream, appends)
  if redis.call('EXISTS', stream) == 0 then return false end
  local info = redis.call('XINFO', 'STREAM', stream)
  for i = 1, #info, 2 do
    if info[i] == 'last-generated-id' then return #appends == 0 or info[i + 1] ~= appends[#appends][1] end
  end
  return false
end

local log, beside = redis.call('XRANGE', game, '-', '+'), redis.call('XRANGE', annex, '-', '+')
return {
  log,
  beside,
  redis.call('HGETALL', texts),
  redis.call('HGET', archived, ARGV[1]),
  is_cut(game, log) or is_cut(annex, beside),
}
