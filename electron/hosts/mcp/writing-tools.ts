import { acceptedContent, inputRequired, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { OutsideProposal } from '#shared/api/clients.ts';
import { memoryMethods } from '#shared/api/memory.ts';
import { Id, MemoryText } from '#shared/memory.ts';
import { preview } from '../../engine/kernel/index.ts';
import { maskingNotice, maskSecrets } from '../../engine/secrets/index.ts';
import { lenient } from './arguments.ts';
import type { Reach } from './engine.ts';
import { callerOf, result } from './results.ts';

const ADDS = { destructiveHint: false, openWorldHint: false } as const;
const Confirmation = z.object({ ok: z.boolean().describe('Prune this memory') });

function masking(...texts: string[]): { warning?: string } {
  const warning = maskingNotice(texts.flatMap((text) => maskSecrets(text).found));
  return warning === null ? {} : { warning };
}

export function addWritingTools(server: McpServer, reach: Reach): void {
  server.registerTool(
    'observe',
    {
      description:
        'Keep a short-term note of something noticed while working. It needs no approval, and fades in days unless it is cited.',
      inputSchema: lenient(memoryMethods['memory.observe'].input),
      annotations: ADDS,
    },
    async (note, context) => result({ ...(await reach(context).call('memory.observe', note)), ...masking(note.text) }),
  );
  server.registerTool(
    'cite',
    {
      description: 'Say which recalled memories your answer rested on. That reinforces them; being recalled does not.',
      inputSchema: memoryMethods['memory.cite'].input,
      annotations: ADDS,
    },
    async (ids, context) => result(await reach(context).call('memory.cite', ids)),
  );
  server.registerTool(
    'propose_memory',
    {
      description:
        'Propose something for long-term memory. It is not remembered until it has been approved in Reverie, so do not say that it is saved.',
      inputSchema: lenient(OutsideProposal),
      annotations: ADDS,
    },
    async (proposal, context) => {
      const { call, visitor } = reach(context);
      return result({
        ...(await call('clients.propose', { ...proposal, client: visitor.client })),
        ...masking(proposal.text, proposal.excerpt),
      });
    },
  );
  server.registerTool(
    'prune_with_confirmation',
    {
      description:
        'Ask the user whether to take a memory out of recall. They answer in a dialog or, where there is none, in the review queue. It can be undone.',
      inputSchema: lenient(z.object({ id: Id, reason: MemoryText.optional() })),
      annotations: { destructiveHint: true, openWorldHint: false },
    },
    async ({ id, reason }, context) => {
      const { call, callAs, visitor } = reach(context);
      // With no dialog, any confirmation would be the model's own word.
      if (!callerOf(server, context).canAsk)
        return result({
          pruned: false,
          proposal: await call('clients.proposePrune', { id, reason, client: visitor.client }),
        });
      const responses = context.mcpReq.inputResponses;
      // With an answer too, or one that was sent unasked could prune what the client may not see.
      const { block } = await call('memory.inspect', { id });
      if (!responses?.confirm) {
        const message = `Take this out of Reverie's recall?\n\n“${preview(block.text, 600)}”`;
        return inputRequired({
          inputRequests: { confirm: inputRequired.elicit({ message, requestedSchema: Confirmation }) },
        });
      }
      const pruned = acceptedContent(responses, 'confirm', Confirmation)?.ok === true;
      if (pruned) await callAs('user')('memory.prune', { id });
      return result({ pruned });
    },
  );
}
