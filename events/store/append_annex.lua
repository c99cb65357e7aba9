#!lua
-- One event of a game's annex, with its free text if it has any.
local annex, game, texts, feed = unpack(KEYS)
local id, prev, seq, hash, signed, events, text_name, text, facts = unpack(ARGV)

if redis.call('EXISTS', game) == 0 then return 'archived' end
local last = redis.call('XREVRANGE', annex, '+', '-', 'COUNT', 1)[1]
local head = last and last[2][2] or ''
if head ~= prev then return head == hash and 'ok' or 'conflict' end

redis.call('XADD', annex, seq .. '-0', 'hash', hash, 'signed', signed, 'events', events)
if text_name ~= '' then redis.call('HSET', texts, text_name, text) end
if facts ~= '' then redis.call('XADD', feed, '*', 'game', id, 'facts', facts) end
return 'ok'
