#!lua
-- Runs commands, each given as its length and its words, if a field of the state is still as it was read.
if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return false end
local at = 3
while at <= #ARGV do
  local last = at + tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, last))
  at = last + 1
end
return redis.call('HGETALL', KEYS[1])
