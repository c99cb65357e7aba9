#!lua flags=no-writes
-- All that Redis holds of a game, at one instant, so that it cannot slip into the archive between reads.
local game, annex, texts, archived = unpack(KEYS)
return {
  redis.call('XRANGE', game, '-', '+'),
  redis.call('XRANGE', annex, '-', '+'),
  redis.call('HGETALL', texts),
  redis.call('HGET', archived, ARGV[1]),
}
