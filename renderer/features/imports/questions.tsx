import type { ReactNode } from 'react';
import type { DateOrder, ImportQuestion, ImportReport } from '#shared/api/imports.ts';
import { Checkbox, formatNumber, type Option, Segmented, Select } from '../../ui/index.ts';
import { type Previewed, useImporter } from './flow.ts';
import styles from './imports.module.css';

const ORDERS: Option<DateOrder | ''>[] = [
  { value: 'dmy', label: 'Day first' },
  { value: 'mdy', label: 'Month first' },
  { value: 'ymd', label: 'Year first' },
];

const GUESS = 'guess';
const ENCODINGS: Option<string>[] = [
  { value: GUESS, label: 'Find the encoding for me' },
  ...Object.entries({
    'utf-8': 'Unicode',
    'utf-16le': 'Unicode',
    'utf-16be': 'Unicode',
    'windows-1252': 'Western European',
    macintosh: 'Western European',
    'windows-1250': 'Central European',
    'iso-8859-2': 'Central European',
    'windows-1257': 'Baltic',
    'windows-1251': 'Cyrillic',
    'koi8-r': 'Cyrillic',
    'windows-1253': 'Greek',
    'windows-1254': 'Turkish',
    'windows-1255': 'Hebrew',
    'windows-1256': 'Arabic',
    'windows-874': 'Thai',
    'windows-1258': 'Vietnamese',
    gb18030: 'Simplified Chinese',
    big5: 'Traditional Chinese',
    shift_jis: 'Japanese',
    'euc-jp': 'Japanese',
    'euc-kr': 'Korean',
  }).map(([value, script]) => ({ value, label: `${script} (${value})` })),
];

const WITHOUT_ANSWER: Record<ImportQuestion['option'], string> = {
  me: 'Nobody’s words count as yours. Choose the files again to say who you are.',
  dateOrder: 'Some dates could be read in two ways. Choose the files again to say which.',
};

interface Props {
  previewed: Previewed;
}

export function Questions({ previewed }: Props): ReactNode {
  const { answer } = useImporter();
  const { me = [], dateOrder = '' } = previewed.options;
  return previewed.questions.map((question) =>
    question.option === 'me' ? (
      <div key="me" role="group" aria-label="Which of these are you?" className={styles.question}>
        <strong>Which of these are you?</strong>
        <div className={styles.speakers}>
          {question.speakers.map(({ name, messages }) => (
            <Checkbox
              key={name}
              checked={me.includes(name)}
              onChange={(isMe) => answer(previewed, { me: isMe ? [...me, name] : me.filter((each) => each !== name) })}
            >
              {name} <span className={styles.faint}>{formatNumber(messages)}</span>
            </Checkbox>
          ))}
        </div>
        <p className={styles.faint}>Only your own words can become memories about you. Everyone’s can be recalled.</p>
      </div>
    ) : (
      <div key="dateOrder" className={styles.question}>
        <strong>How should {question.example} be read?</strong>
        <Segmented
          label="The order of dates"
          value={dateOrder}
          options={ORDERS}
          onChange={(order) => answer(previewed, { dateOrder: order || undefined })}
        />
        <p className={styles.faint}>
          It is in {question.place}. Without an answer, messages with such dates are left out.
        </p>
      </div>
    ),
  );
}

/** Open from the start where an encoding was guessed, since a guess can be wrong. */
export function FirstLines({ previewed }: Props): ReactNode {
  const { answer } = useImporter();
  const { preview, options } = previewed;
  if (preview.firstLines.length === 0) return null;
  return (
    <details
      className={`${styles.skipped} ${styles.firstLines}`}
      open={preview.encodings.length > 0 || 'encoding' in options}
    >
      <summary>Does the text look right?</summary>
      {preview.firstLines.map(({ file, encoding, lines }, index) => (
        <div key={index} className={styles.examples}>
          <span className={styles.faint}>
            {file} · {encoding}
          </span>
          <pre className={styles.lines}>{lines.join('\n')}</pre>
        </div>
      ))}
      <Select
        label="Encoding"
        value={options.encoding ?? GUESS}
        options={ENCODINGS}
        onChange={(encoding) => answer(previewed, { encoding: encoding === GUESS ? undefined : encoding })}
      />
    </details>
  );
}

export function Unanswered({ unanswered }: Pick<ImportReport, 'unanswered'>): ReactNode {
  return unanswered.map((option) => (
    <p key={option} className={styles.faint}>
      {WITHOUT_ANSWER[option]}
    </p>
  ));
}
