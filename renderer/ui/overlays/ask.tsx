import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { Platform } from '#shared/platform.ts';
import { Button } from '../controls/button.tsx';
import { Field, Input } from '../controls/field.tsx';
import { useClient, usePlatform } from '../engine/provider.tsx';
import { Dialog } from './dialog.tsx';

interface Question {
  title: string;
  body?: ReactNode;
  /** The verb on the button. */
  action: string;
  danger?: boolean;
}

interface TextQuestion extends Question {
  label: string;
  initial?: string;
  placeholder?: string;
}

interface Asking {
  question: Question | TextQuestion;
  resolve: (answer: string | null) => void;
}

const asking = create<Asking | null>(() => null);

function ask(question: Asking['question']): Promise<string | null> {
  asking.getState()?.resolve(null);
  return new Promise((resolve) => {
    asking.setState({ question, resolve }, true);
  });
}

export async function confirm(question: Question): Promise<boolean> {
  return (await ask(question)) !== null;
}

/** Null if it was dismissed. */
export function askText(question: TextQuestion): Promise<string | null> {
  return ask(question);
}

type PathKind = Parameters<NonNullable<Platform['choosePath']>>[0];

/** The system's dialog, or a typed path in a browser, which has none. */
export function useChoosePath(): (kind: PathKind, title: string, suggestedName?: string) => Promise<string | null> {
  const { choosePath } = usePlatform();
  const client = useClient();
  return (kind, title, suggestedName) =>
    choosePath?.(kind, suggestedName) ??
    askText({
      title,
      body: 'Type its full path on the machine where Reverie is running.',
      label: 'Path',
      placeholder: `/path/to/${suggestedName ?? (kind === 'folder' ? 'folder' : 'file')}`,
      action: 'Choose',
    }).then((path) => (path === null ? null : client.call('imports.fullPath', { path })));
}

function QuestionDialog({ question, resolve }: Asking): ReactNode {
  const field = 'label' in question ? question : null;
  const [text, setText] = useState(field?.initial ?? '');
  const answer = (value: string | null): void => {
    asking.setState(null, true);
    resolve(value);
  };
  return (
    <Dialog
      title={question.title}
      description={question.body}
      onClose={() => {
        answer(null);
      }}
      onSubmit={() => {
        answer(text.trim());
      }}
      actions={
        <>
          <Button
            onClick={() => {
              answer(null);
            }}
          >
            Cancel
          </Button>
          <Button
            type="submit"
            variant={question.danger ? 'danger' : 'primary'}
            disabled={field !== null && !text.trim()}
          >
            {question.action}
          </Button>
        </>
      }
    >
      {field && (
        <Field label={field.label}>
          <Input
            value={text}
            placeholder={field.placeholder}
            onFocus={(event) => {
              event.target.select();
            }}
            onChange={(event) => {
              setText(event.target.value);
            }}
          />
        </Field>
      )}
    </Dialog>
  );
}

export function Questions(): ReactNode {
  const current = asking();
  return current && <QuestionDialog key={current.question.title} {...current} />;
}
