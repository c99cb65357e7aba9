#!lua
-- Renews a rebuild's lock and, when it is done, makes its generation the current one.
local building, current = unpack(KEYS)
local generation, lock_ms, done = unpack(ARGV)
if redis.call('GET', current) == generation then return 1 end
if redis.call('GET', building) ~= generation then return 0 end
redis.call('PEXPIRE', building, lock_ms)
if done == '1' then redis.call('SET', current, generation) end
return 1
