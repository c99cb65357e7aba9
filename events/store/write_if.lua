#!lua
-- Runs commands if each condition, a read, still gives its reply. Gives the commands' replies.
-- ARGV has the number of conditions, each condition and its reply, and then the commands.
local at = 2

-- A command comes as its length and its words, so that a word may hold any bytes.
local function run()
  local first, last = at + 1, at + tonumber(ARGV[at])
  at = last + 1
  -- A wake-up is only a hint, and this user may not be allowed to publish.
  local call = ARGV[first] == 'SPUBLISH' and redis.pcall or redis.call
  return call(unpack(ARGV, first, last))
end

for _ = 1, tonumber(ARGV[1]) do
  local reply = tostring(run() or '')
  if reply ~= ARGV[at] then return false end
  at = at + 1
end

local replies = {}
while at <= #ARGV do replies[#replies + 1] = run() end
return replies
