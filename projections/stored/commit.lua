#!lua flags=allow-oom
-- Writes to the read models together with their checkpoints, unless what they rest on has changed since it was read.
-- It runs on a full Redis too, since feeds are trimmed only behind it.
local state, commands = KEYS[1], cjson.decode(ARGV[1])
if redis.call('EXISTS', state) == 0 then return 0 end
for _, command in ipairs(commands) do
  if command[1] == 'EXPECT' and (redis.call('HGET', command[2], command[3]) or '') ~= command[4] then return 0 end
end
for _, command in ipairs(commands) do
  if command[1] == 'SPUBLISH' then
    -- A wake-up is only a hint, and this user may not be allowed to publish.
    redis.pcall(unpack(command))
  elseif command[1] ~= 'EXPECT' then
    redis.call(unpack(command))
  end
end
redis.call('HINCRBY', state, 'revision', 1)
return 1
