import { Lightbulb, MessageCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportReport } from '#shared/api/imports.ts';
import { Button, Card, Checkbox, Field, formatPercent, Input, Progress } from '../../ui/index.ts';
import { ConsolidationEstimate } from '../consolidation/index.ts';
import { addsAnything, describeCounts, Findings, Formats } from './findings.tsx';
import { dismiss, type Previewed, useImporter, type Working } from './flow.ts';
import styles from './imports.module.css';
import { FirstLines, Questions, Unanswered } from './questions.tsx';

const DOING: Record<Working['step'], string> = { uploading: 'Uploading', reading: 'Reading', importing: 'Importing' };

export function WorkingCard({ step, file, share, counts }: Working): ReactNode {
  return (
    <Card className={styles.step}>
      <div className={styles.row}>
        <h2 className="truncate">
          {DOING[step]} {file}
        </h2>
        <Button className={styles.end} onClick={dismiss}>
          Cancel
        </Button>
      </div>
      <Progress label={DOING[step]} share={share} />
      <p className={styles.faint}>
        {share === null ? 'Starting…' : formatPercent(share)}
        {counts && addsAnything(counts) && ` · ${describeCounts(counts)}`}
        {step === 'importing' && ' · You can go on chatting meanwhile.'}
      </p>
    </Card>
  );
}

export function PreviewCard({ previewed }: { previewed: Previewed }): ReactNode {
  const { paths, areFolders, options, preview } = previewed;
  const importer = useImporter();
  const [scope, setScope] = useState('');
  const [watch, setWatch] = useState(false);
  const adds = addsAnything(preview);
  const canStart = adds || watch;
  return (
    <Card className={styles.step}>
      <div className={styles.row}>
        <h2>
          {adds
            ? 'Ready to import'
            : preview.unanswered.includes('dateOrder')
              ? 'One question first'
              : 'Nothing new here'}
        </h2>
        <Formats formats={preview.formats} />
      </div>
      <Findings report={preview} />
      <Questions previewed={previewed} />
      {preview.examples.length > 0 && (
        <ul className={styles.examples} aria-label="The first few">
          {preview.examples.map(({ kind, text }, index) => (
            <li key={index} className={styles.row}>
              {kind === 'memory' ? <Lightbulb aria-label="Memory" /> : <MessageCircle aria-label="Conversation" />}
              <span className="truncate">{text}</span>
            </li>
          ))}
        </ul>
      )}
      <FirstLines previewed={previewed} />
      {areFolders && (
        <Checkbox checked={watch} onChange={setWatch}>
          Stay in step: take in new and changed files from now on
        </Checkbox>
      )}
      <form
        className={styles.decision}
        onSubmit={(event) => {
          event.preventDefault();
          importer.start({ paths, scope: scope.trim() || undefined, watch, ...options });
        }}
      >
        {canStart && (
          <Field label="Put it in a project">
            <Input value={scope} placeholder="Optional" onChange={({ target }) => setScope(target.value)} />
          </Field>
        )}
        <Button className={styles.end} onClick={dismiss}>
          {canStart ? 'Cancel' : 'Close'}
        </Button>
        {canStart && (
          <Button type="submit" variant="primary" autoFocus={previewed.questions.length === 0 && !watch}>
            Import
          </Button>
        )}
      </form>
    </Card>
  );
}

export function ResultCard({ report }: { report: ImportReport }): ReactNode {
  return (
    <Card className={styles.step}>
      <div className={styles.row}>
        <h2 role="status">{addsAnything(report) ? 'Imported' : 'Nothing new was added'}</h2>
        <Formats formats={report.formats} />
        <Button className={styles.end} autoFocus onClick={dismiss}>
          Done
        </Button>
      </div>
      <Findings report={report} />
      <Unanswered unanswered={report.unanswered} />
      {report.id !== null && report.messages > 0 && <ConsolidationEstimate importId={report.id} />}
    </Card>
  );
}
