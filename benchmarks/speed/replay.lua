-- Sends the requests of a file in turn, and prints what came of it as JSON.
local requests, at = {}, 0

function init(args)
  local text = assert(io.open(args[1], "rb")):read("*a")
  for each in text:gmatch("[^%z]+") do requests[#requests + 1] = each end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "failed": %d, "seconds": %f, "p50": %f, "p99": %f}',
    summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    summary.duration / 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
