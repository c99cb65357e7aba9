#!lua flags=allow-oom
-- Keeps a player's inbox for longer, or starts it with a line that says nothing.
local inbox, kept_ms = KEYS[1], ARGV[1]
if redis.call('EXISTS', inbox) == 0 then redis.call('XADD', inbox, '*', 'line', '{}') end
return redis.call('PEXPIRE', inbox, kept_ms)
