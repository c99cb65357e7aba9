#!lua flags=allow-oom
-- Writes to the read models together with their checkpoints, unless someone has written since they were read.
-- It runs on a full Redis too, since feeds are trimmed only behind it.
local state, revision = KEYS[1], ARGV[1]
if redis.call('HGET', state, 'revision') ~= revision then return 0 end
for _, command in ipairs(cjson.decode(ARGV[2])) do
  -- A wake-up is only a hint, and this user may not be allowed to publish.
  local run = command[1] == 'SPUBLISH' and redis.pcall or redis.call
  run(unpack(command))
end
redis.call('HINCRBY', state, 'revision', 1)
return 1
