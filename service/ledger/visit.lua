#!lua flags=allow-oom
-- Takes or renews the writer's lease, if it is free or the caller's. Gives who holds it, and the state.
local state, lease = unpack(KEYS)
local caller, lease_ms = ARGV[1], tonumber(ARGV[2])

local holder = redis.call('GET', lease) or caller
if holder == caller then redis.call('SET', lease, caller, 'PX', lease_ms) end
-- A dead holder's lease would last as much longer as Redis's clock has been set back.
redis.call('PEXPIRE', lease, lease_ms, 'LT')
return { holder, redis.call('HGETALL', state) }
