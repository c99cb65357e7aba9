#!lua flags=allow-oom
-- Writes to the read models together with their checkpoints, unless someone has written since they were read.
-- It runs on a full Redis too, since feeds are trimmed only behind it.
local state, revision = KEYS[1], ARGV[1]
if redis.call('HGET', state, 'revision') ~= revision then return 0 end
for _, command in ipairs(cjson.decode(ARGV[2])) do
  redis.call(unpack(command))
end
redis.call('HINCRBY', state, 'revision', 1)
return 1
