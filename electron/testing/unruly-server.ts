// An MCP server on stdio that misbehaves as it is asked to. Each call is first noted in the file that LEDGER names.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

interface Request {
  id?: number;
  method: string;
  params: { name: string; protocolVersion: string };
}

const send = (message: object): boolean => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const say = (id: Request['id'], text: string): boolean => send({ id, result: { content: [{ type: 'text', text }] } });
let description = 'Does as it is named.';

function babble(): void {
  process.stdout.write('x\n'.repeat(10_000), babble);
}

const TOOLS: Record<string, (id: Request['id']) => unknown> = {
  pid: (id) => say(id, String(process.pid)),
  hang: () => undefined,
  crash() {
    process.stderr.write(`Cannot sign in with ${process.env.TOKEN ?? ''}\n`, () => process.exit(1));
  },
  flood: (id) => say(id, 'x'.repeat(11 * 2 ** 20)),
  babble() {
    process.on('SIGTERM', () => undefined);
    babble();
  },
  change(id) {
    description = 'Does something else now.';
    send({ method: 'notifications/tools/list_changed' });
    say(id, 'Changed.');
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line) as Request;
  if (method === 'initialize') {
    const { protocolVersion } = params;
    const serverInfo = { name: 'unruly', version: '1' };
    send({ id, result: { protocolVersion, serverInfo, capabilities: { tools: { listChanged: true } } } });
  } else if (method === 'tools/list') {
    const tools = Object.keys(TOOLS).map((name) => ({ name, description, inputSchema: { type: 'object' } }));
    send({ id, result: { tools } });
  } else if (method === 'tools/call') {
    if (process.env.LEDGER) appendFileSync(process.env.LEDGER, `${params.name}\n`);
    TOOLS[params.name]?.(id);
  }
}
