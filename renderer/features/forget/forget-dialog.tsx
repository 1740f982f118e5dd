import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { type ForgetTarget, isNothing, Phrase } from '#shared/api/forget.ts';
import {
  Button,
  Callout,
  Checkbox,
  Dialog,
  Field,
  formatCount,
  Input,
  Loaded,
  toast,
  useAction,
  useDebounced,
  useQuery,
} from '../../ui/index.ts';
import styles from './preview.module.css';
import { Preview } from './preview.tsx';
import { useStoppable } from './use-stoppable.ts';

interface ForgetDialogProps {
  /** For a phrase, the dialog asks what it is. */
  target: Exclude<ForgetTarget, { kind: 'phrase' | 'any' }> | { kind: 'phrase'; text?: string };
  onClose: () => void;
  onForgotten?: () => void;
}

const TITLES = {
  block: 'Forget this?',
  blocks: 'Forget these?',
  conversation: 'Forget this conversation?',
  import: 'Forget this import?',
  phrase: 'Forget a phrase',
};

const TYPING_MS = 300;
/** All in scripts that put no space between words or, as Korean does, none before a particle. */
const HAS_NO_WORDS =
  /^[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\s]+$/u;

export function ForgetDialog({ target, onClose, onForgotten }: ForgetDialogProps): ReactNode {
  const [phrase, setPhrase] = useState(target.kind === 'phrase' ? (target.text ?? '') : '');
  const [withSources, setWithSources] = useState(false);
  const [wantsWholeWords, setWantsWholeWords] = useState(true);
  const text = useDebounced(phrase, TYPING_MS);
  const hasWords = !HAS_NO_WORDS.test(text);
  const wholeWords = wantsWholeWords && hasWords;
  const request = { target: target.kind === 'phrase' ? { ...target, text, wholeWords } : target, withSources };
  const isNamed = target.kind !== 'phrase' || Phrase.safeParse(text).success;
  const forget = useAction('forget.apply', { inline: true });
  const preview = useQuery('forget.preview', request, { enabled: isNamed && !forget.pending, keepPrevious: true });
  const { step, stop } = useStoppable(forget.pending);
  const queries = useQueryClient();
  // The previews are keyed by the phrase, and quote what holds it.
  useEffect(() => () => queries.removeQueries({ queryKey: ['forget.preview'] }), [queries]);
  // Only what is on screen may be forgotten.
  const plan = isNamed && text === phrase && !preview.isPlaceholderData ? preview.data : undefined;

  async function confirm(): Promise<void> {
    if (!(await forget.run(request))) return;
    toast('Forgotten', { body: 'It is gone from the store, its indexes and its backups.' });
    onForgotten?.();
    onClose();
  }

  return (
    <Dialog
      wide
      title={TITLES[target.kind]}
      description="It is destroyed, with all that came of it. This cannot be undone."
      onClose={onClose}
      actions={
        <>
          <Button disabled={forget.pending && !stop} onClick={stop ?? onClose}>
            Cancel
          </Button>
          <Button
            variant="danger"
            busy={forget.pending}
            disabled={!plan || (target.kind === 'phrase' && isNothing(plan))}
            onClick={() => void confirm()}
          >
            Forget
          </Button>
        </>
      }
    >
      {target.kind === 'phrase' && (
        <Field label="Phrase" hint="Everything that contains it goes, whatever its case and accents.">
          <Input
            autoComplete="off"
            spellCheck={false}
            value={phrase}
            onChange={(event) => setPhrase(event.target.value)}
          />
        </Field>
      )}
      {target.kind === 'phrase' && (
        <Checkbox checked={wholeWords} disabled={!hasWords} onChange={setWantsWholeWords}>
          Whole words only
        </Checkbox>
      )}
      {isNamed && (
        <Loaded query={preview}>
          {(shown) => (
            <>
              <Preview plan={shown} withSources={withSources} />
              {shown.sources.count > 0 && (
                <Checkbox checked={withSources} onChange={setWithSources}>
                  Also forget the {formatCount(shown.sources.count, 'source')} that it was learnt from
                </Checkbox>
              )}
            </>
          )}
        </Loaded>
      )}
      {step && <p className={styles.note}>{step}…</p>}
      {forget.error && <Callout tone="danger">{forget.error.message}</Callout>}
    </Dialog>
  );
}
