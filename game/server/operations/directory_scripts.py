"""The Lua that the directory runs inside Redis. Its keys are described in directory.py."""

# One step, so that two who ask at once get the same answer.
# ARGV: prefix, room, the asker, lease, then the servers that list the room, as they do a permanent one.
PLACE = """
local loads, room = ARGV[1] .. 'loads', ARGV[1] .. 'room:' .. ARGV[2]
local function entry(server) return server and redis.call('GET', ARGV[1] .. 'server:' .. server) end
local holder = redis.call('GET', room)
if not entry(holder) then
  local listing = {}
  for index = 5, #ARGV do listing[ARGV[index]] = entry(ARGV[index]) or nil end
  local function fits(server) return listing[server] or (not next(listing) and entry(server)) end
  holder = false
  for _, server in ipairs(redis.call('ZRANGE', loads, 0, -1)) do
    if fits(server) then holder = server break end
  end
  if not holder then return false end
  if fits(ARGV[3]) and redis.call('ZSCORE', loads, ARGV[3]) == redis.call('ZSCORE', loads, holder) then
    holder = ARGV[3]
  end
  redis.call('ZINCRBY', loads, 1, holder)
end
redis.call('SET', room, holder, 'EX', ARGV[4])
return entry(holder)
"""
# Returns the entry that it replaces. ARGV: prefix, this server, lease, its entry, its load, its open rooms.
RENEW = """
local replaced = redis.call('GET', ARGV[1] .. 'server:' .. ARGV[2])
redis.call('SET', ARGV[1] .. 'server:' .. ARGV[2], ARGV[4], 'EX', ARGV[3])
redis.call('ZADD', ARGV[1] .. 'loads', ARGV[5], ARGV[2])
for index = 6, #ARGV do
  local room = ARGV[1] .. 'room:' .. ARGV[index]
  local holder = redis.call('GET', room)
  if not holder or holder == ARGV[2] or redis.call('EXISTS', ARGV[1] .. 'server:' .. holder) == 0 then
    redis.call('SET', room, ARGV[2], 'EX', ARGV[3])
  end
end
return replaced
"""
# The entries of the running servers, the least loaded first. ARGV: prefix.
SURVEY = """
local entries = {}
for _, server in ipairs(redis.call('ZRANGE', ARGV[1] .. 'loads', 0, -1)) do
  local entry = redis.call('GET', ARGV[1] .. 'server:' .. server)
  if entry then table.insert(entries, entry) else redis.call('ZREM', ARGV[1] .. 'loads', server) end
end
return entries
"""
