#!lua flags=no-writes
-- Sums up a feed's next lines: each game's latest facts, and the games whose annex has grown.
local feed, position, most = KEYS[1], ARGV[1], ARGV[2]
if redis.call('EXISTS', feed) == 0 then return { 0, 0, position, {}, {} } end

local added
local info = redis.call('XINFO', 'STREAM', feed)
for i = 1, #info, 2 do
  if info[i] == 'entries-added' then added = info[i + 1] end
end

local lines = redis.call('XRANGE', feed, '(' .. position, '+', 'COUNT', most)
local place_of, games, annexes = {}, {}, {}
for _, line in ipairs(lines) do
  local kind, id, facts = line[2][1], line[2][2], line[2][4]
  if kind == 'annex' then
    annexes[#annexes + 1] = id
  else
    local place = place_of[id] or #games + 1
    place_of[id], games[place], games[place + 1] = place, id, facts or ''
  end
  position = line[1]
end
return { added, #lines, position, games, annexes }
