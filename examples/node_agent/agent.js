// An agent built from the .proto files alone. It books tables by a few rules, in English.
//
//   npm install && node agent.js [HOST:PORT]
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const includeDirs = [path.join(__dirname, "..", "..", "protos")];
const definition = loadSync("vitascope/v1/agent.proto", { includeDirs, enums: String, defaults: true });
const { AgentService } = grpc.loadPackageDefinition(definition).vitascope.v1;

const NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight"];
const CANNOT_HELP =
  "Sorry, I can only book a table for today or tomorrow, given the time and how many you are.";

// What the user wants, or null if this is no request that the rules understand.
function wishIn(text, now) {
  const party = text.match(new RegExp(`\\bfor (${NUMBERS.join("|")})\\b`));
  const day = text.match(/\b(today|tomorrow)\b/);
  const clock = text.match(/\bat (\d\d?)(?::(\d\d))? ?(pm)?/);
  if (!(party && day && clock)) return null;
  const date = new Date(now.slice(0, 10));
  if (day[1] === "tomorrow") date.setUTCDate(date.getUTCDate() + 1);
  const hour = clock[3] ? (clock[1] % 12) + 12 : clock[1];
  return {
    table: { date: date.toISOString().slice(0, 10), party_size: NUMBERS.indexOf(party[1]) + 2 },
    time: `${String(hour).padStart(2, "0")}:${clock[2] ?? "00"}`,
    budget: Number(text.match(/(\d+) (a head|each)/)?.[1] ?? Infinity),
    metres: Number(text.match(/within (\d+) metres/)?.[1] ?? Infinity),
    mild: text.includes("spicy"),
  };
}

// Your own agent goes here. It gets a tool caller and the world's time, and answers each message.
function assistant(call, now) {
  let wish, offer;
  return async (text) => {
    const offered = offer;
    offer = null;
    if (offered && /^(yes|ok|sure)\b/.test(text)) {
      const [booking] = await call("create_booking", offered);
      wish = null;
      if (!booking) return "Sorry, I could not confirm the booking.";
      return `Your table for ${booking.party_size} is booked for ${booking.date} at ${booking.time}.`;
    }
    const asked = wishIn(text, now);
    wish = asked ?? (offered ? null : wish);
    if (!wish) return CANNOT_HELP;
    const [profile] = asked && text.includes("office") ? await call("get_user_profile", {}) : [];
    const places = await call("search_restaurants", { area: profile?.office_location ?? text });
    if (!places.length && asked) return "Which area would you like to eat in?";
    for (const place of places) {
      if (place.price_per_person > wish.budget || place.metres_from_area > wish.metres) continue;
      if (wish.mild && !place.non_spicy_dishes) continue;
      const table = { restaurant_id: place.id, ...wish.table };
      const [free] = await call("query_availability", table);
      if (!free?.free_times.includes(wish.time)) continue;
      offer = { ...table, time: wish.time };
      return `${place.name} is free at ${wish.time}, at ${free.price_per_person} a head. Shall I book it?`;
    }
    wish = null;
    return "Sorry, I found no table that suits you.";
  };
}

// The adapter: `start` and `ready`, then for each user message some actions and `end_turn`.
async function converse(stream) {
  const requests = stream[Symbol.asyncIterator]();
  const next = async () => (await requests.next()).value;
  let calls = 0;

  // The JSON objects of a result, which has one to a line. Empty if the call did not succeed.
  async function call(tool, args) {
    const id = `call_${++calls}`;
    stream.write({ action: { calls: [{ id, tool, argumentsJson: JSON.stringify(args) }] } });
    const [result] = (await next()).results.results;
    const lines = result.outcome === "OUTCOME_OK" ? result.text.split("\n") : [];
    return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  }

  const { start } = await next();
  stream.write({ ready: { name: "node_agent" } });
  const answer = assistant(call, start.currentTime);
  for (let request; (request = await next()); ) {
    const text = request.user.stop ? "Goodbye." : await answer(request.user.text.toLowerCase());
    stream.write({ action: { text } });
    stream.write({ endTurn: {} });
  }
  stream.end();
}

const server = new grpc.Server();
server.addService(AgentService.service, {
  // An error ends its own conversation, and not the process.
  Converse: (stream) => converse(stream).catch((error) => stream.emit("error", error)),
});
const listen = process.argv[2] ?? "127.0.0.1:50060";
server.bindAsync(listen, grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  console.log(`The agent is listening on grpc://${listen.replace(/\d+$/, port)}`);
});
