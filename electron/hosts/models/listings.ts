import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { parseLine } from '#shared/json.ts';
import { isSameModel } from '#shared/providers.ts';
import { Served, type ServedModel } from '../../adapters/model-servers/index.ts';
import { stampOf } from '../../adapters/settings-file/index.ts';

const ByAddress = z.record(z.string(), Served);

/** What each server last said of its models. It is a file, so that a command knows a window before its first call. */
export interface Listings {
  of(baseUrl: string): Served | undefined;
  find(baseUrl: string, model: string): ServedModel | undefined;
  keep(baseUrl: string, served: Served | undefined): void;
  noteWindow(baseUrl: string, model: string, contextTokens: number): void;
}

/** One that is damaged is as good as none, since the servers can be asked again. */
function parse(text: string): Record<string, Served> {
  return parseLine(ByAddress, text) ?? {};
}

export function openListings(file: string, onChange: () => void): Listings {
  let known = { stamp: '', all: parse('{}') };

  function all(): Record<string, Served> {
    const stamp = stampOf(file);
    if (stamp !== known.stamp) known = { stamp, all: stamp ? parse(readFileSync(file, 'utf8')) : {} };
    return known.all;
  }

  function write(baseUrl: string, served: Served | undefined): void {
    const text = JSON.stringify({ ...all(), [baseUrl]: served && Served.parse(served) });
    if (text === JSON.stringify(all())) return;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, text, { mode: 0o600, fsync: false });
    onChange();
  }

  function find(baseUrl: string, model: string): ServedModel | undefined {
    const models = all()[baseUrl]?.models ?? [];
    return models.find(({ id }) => id === model) ?? models.find(({ id }) => isSameModel(id, model));
  }

  function withWindows(served: Served, windowOf: (model: ServedModel) => number | undefined): Served {
    return { ...served, models: served.models.map((model) => ({ ...model, contextTokens: windowOf(model) })) };
  }

  return {
    of: (baseUrl) => all()[baseUrl],
    find,
    // A local server says a window only while the model is loaded.
    keep: (baseUrl, served) =>
      write(
        baseUrl,
        served && withWindows(served, ({ id, contextTokens }) => contextTokens ?? find(baseUrl, id)?.contextTokens),
      ),
    noteWindow(baseUrl, model, tokens) {
      const [served, noted] = [all()[baseUrl], find(baseUrl, model)];
      if (served)
        write(
          baseUrl,
          withWindows(served, (one) => (one === noted ? tokens : one.contextTokens)),
        );
    },
  };
}
