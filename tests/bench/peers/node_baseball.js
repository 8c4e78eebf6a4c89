// Baseline: solo number baseball on plain Node, with the messages of protocol/README.md.
// It keeps nothing on disk and has no accounts, rooms or limits.
//   node node_baseball.js [ws] PORT     (binds 127.0.0.1; with ws, it needs that package)
"use strict";
const net = require("node:net");

let matches = 0;

function newMatch() {
  const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  let secret = "";
  for (let i = 0; i < 3; i++) {
    const j = i + Math.floor(Math.random() * (9 - i));
    secret += digits[j];
    digits[j] = digits[i];
  }
  return { id: String(++matches), secret, tries: 0, status: "playing" };
}

function accept(id, match, events) {
  const playing = match.status === "playing";
  const view = {
    match: match.id,
    game: "baseball",
    turn: match.tries,
    status: match.status,
    your_turn: playing,
    tries: match.tries,
    secret: playing ? undefined : match.secret,
  };
  return { id, ok: true, events, view };
}

const refuse = (id, code) => ({ id, ok: false, error: { code, message: code } });

function finish(match, status, reason) {
  match.status = status;
  return { ev: "over", outcome: status, reason };
}

function guess(id, match, move) {
  if (!/^[1-9]{3}$/.test(move) || move[0] === move[1] || move[1] === move[2] || move[0] === move[2])
    return refuse(id, "bad_request");
  let strikes = 0;
  let balls = 0;
  for (let i = 0; i < 3; i++) {
    const at = match.secret.indexOf(move[i]);
    if (at === i) strikes++;
    else if (at >= 0) balls++;
  }
  match.tries++;
  const events = [{ ev: "judged", seat: 0, guess: move, strikes, balls }];
  if (strikes === 3) events.push(finish(match, "won", "solved"));
  return accept(id, match, events);
}

function answer(session, line) {
  let request;
  try {
    request = JSON.parse(line);
  } catch {
    return refuse(null, "bad_json");
  }
  const { id, op, move } = request ?? {};
  if (op === "new")
    return accept(id, (session.match = newMatch()), [{ ev: "started", game: "baseball" }]);
  if (op !== "move" && op !== "resign") return refuse(id, "unknown_op");
  const { match } = session;
  if (match?.status !== "playing") return refuse(id, match ? "game_over" : "no_match");
  return op === "move"
    ? guess(id, match, move)
    : accept(id, match, [finish(match, "lost", "resigned")]);
}

function serve(socket) {
  const session = { match: null };
  let partial = "";
  socket.setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk) => {
    const lines = (partial + chunk).split("\n");
    partial = lines.pop();
    let out = "";
    for (const line of lines) out += JSON.stringify(answer(session, line)) + "\n";
    if (out) socket.write(out);
  });
  socket.write('{"ev":"hello","protocol":1}\n');
}

function serveWebSocket(socket) {
  const session = { match: null };
  socket.on("error", () => socket.terminate());
  socket.on("message", (line) => socket.send(JSON.stringify(answer(session, line.toString()))));
  socket.send('{"ev":"hello","protocol":1}');
}

const port = Number(process.argv.at(-1));
if (process.argv[2] === "ws") {
  const { WebSocketServer } = require("ws");
  new WebSocketServer({ host: "127.0.0.1", port }).on("connection", serveWebSocket);
} else {
  net.createServer({ noDelay: true }, serve).listen(port, "127.0.0.1", 4096);
}
