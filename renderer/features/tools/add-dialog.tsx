import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import type { Client } from '#shared/api/index.ts';
import type { ToolServer } from '#shared/api/tools.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { Button, Callout, Dialog, Field, Input, Segmented, Textarea, useClient } from '../../ui/index.ts';
import styles from './panel.module.css';
import { pairsOf, wordsOf } from './typed.ts';

const WAYS = [
  { value: 'command', label: 'Command' },
  { value: 'url', label: 'Address' },
  { value: 'json', label: 'Paste JSON' },
] as const;

const BLANK = { name: '', command: '', env: '', url: '', headers: '', json: '' };
type Form = typeof BLANK & { way: (typeof WAYS)[number]['value'] };

const KEPT_APART = 'Kept in a file that only you can read, and in no export or backup.';
const JSON_EXAMPLE = `{
  "mcpServers": {
    "files": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem", "~/Notes"] }
  }
}`;

function add(client: Client, form: Form, replace: boolean): Promise<ToolServer[]> {
  if (form.way === 'json') return client.call('tools.paste', { text: form.json, replace });
  const pairs = pairsOf(form.way === 'url' ? form.headers : form.env);
  if (typeof pairs === 'number') throw new ReverieError('invalid-input', `Line ${pairs} needs a name and a value.`);
  const [command, ...args] = wordsOf(form.command);
  const server = form.way === 'url' ? { url: form.url, headers: pairs } : { command, args, env: pairs };
  return client.call('tools.add', { name: form.name, server, replace });
}

export function AddDialog({ onClose }: { onClose: () => void }): ReactNode {
  const client = useClient();
  const queries = useQueryClient();
  const [form, setForm] = useState<Form>({ ...BLANK, way: 'command' });
  const tried = useRef<string[]>([]);
  const adding = useMutation({
    async mutationFn(replace: boolean) {
      // Another try takes the place of what the last one added, whatever it is called now.
      for (const name of tried.current.splice(0)) await client.call('tools.remove', { name });
      const added = await add(client, form, replace);
      tried.current = added.map(({ name }) => name);
      return added;
    },
    gcTime: 0,
    onSuccess(added) {
      if (added.every(({ problem }) => problem === null)) onClose();
    },
    onSettled: () => void queries.invalidateQueries(),
  });
  const failed = adding.data?.filter(({ problem }) => problem !== null) ?? [];
  const isTaken = hasCode(adding.error, 'conflict');
  const { way } = form;

  function change(changes: Partial<Form>): void {
    setForm({ ...form, ...changes });
    if (adding.error) adding.reset();
  }

  const bound = (
    key: keyof typeof BLANK,
  ): {
    value: string;
    onChange: (event: { target: { value: string } }) => void;
    spellCheck: false;
    autoComplete: 'off';
  } => ({
    value: form[key],
    onChange: ({ target }) => change({ [key]: target.value }),
    spellCheck: false,
    autoComplete: 'off',
  });

  return (
    <Dialog
      wide
      title="Add a tool server"
      description="A command runs on this machine with all your rights, so add only what you trust."
      onClose={onClose}
      onSubmit={() => adding.mutate(isTaken)}
      actions={
        <>
          <Button onClick={onClose}>{failed.length > 0 ? 'Keep it as it is' : 'Cancel'}</Button>
          <Button
            type="submit"
            variant="primary"
            busy={adding.isPending}
            disabled={form[way].trim() === '' || (way !== 'json' && form.name.trim() === '')}
          >
            {isTaken ? 'Replace' : failed.length > 0 ? 'Try again' : 'Add'}
          </Button>
        </>
      }
    >
      <Segmented
        label="How it is added"
        className={styles.ways}
        value={way}
        options={WAYS}
        onChange={(next) => change({ way: next })}
      />
      {way === 'json' ? (
        <Field label="JSON" hint={`As in the settings of Claude, Cursor or VS Code. ${KEPT_APART}`}>
          <Textarea className={styles.json} placeholder={JSON_EXAMPLE} {...bound('json')} />
        </Field>
      ) : (
        <Field label="Name">
          <Input placeholder="files" {...bound('name')} />
        </Field>
      )}
      {way === 'command' && (
        <>
          <Field label="Command line">
            <Input
              className={styles.code}
              placeholder="npx -y @modelcontextprotocol/server-filesystem ~/Notes"
              {...bound('command')}
            />
          </Field>
          <Field label="Variables" hint={`Optional, one a line. ${KEPT_APART}`}>
            <Textarea className={styles.code} placeholder="API_KEY=…" {...bound('env')} />
          </Field>
        </>
      )}
      {way === 'url' && (
        <>
          <Field label="URL">
            <Input className={styles.code} placeholder="https://example.com/mcp" {...bound('url')} />
          </Field>
          <Field label="Headers" hint={`Optional, one a line. ${KEPT_APART}`}>
            <Textarea className={styles.code} placeholder="Authorization: Bearer …" {...bound('headers')} />
          </Field>
        </>
      )}
      {adding.error && <Callout tone={isTaken ? 'warning' : 'danger'}>{adding.error.message}</Callout>}
      {failed.map(({ name, problem }) => (
        <Callout key={name} tone="danger">
          {name} did not start. {problem}
        </Callout>
      ))}
    </Dialog>
  );
}
