import { Field as BaseField } from '@base-ui/react/field';
import { Input as BaseInput } from '@base-ui/react/input';
import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';
import styles from './field.module.css';

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string | null;
  /** The label on the left and the control on the right, as in a list of settings. */
  row?: boolean;
  children: ReactNode;
}

/** Base UI labels its own controls; a textarea is not one of them. */
const LabelId = createContext<string | undefined>(undefined);

/** Labels the one control inside it. */
export function Field({ label, hint, error, row = false, children }: FieldProps): ReactNode {
  const labelId = useId();
  return (
    <BaseField.Root className={clsx(styles.field, row && styles.row)} invalid={Boolean(error)}>
      <BaseField.Label id={labelId} className={styles.label}>
        {label}
      </BaseField.Label>
      <div className={styles.control}>
        <LabelId value={labelId}>{children}</LabelId>
      </div>
      {hint && <BaseField.Description className={styles.hint}>{hint}</BaseField.Description>}
      {error && (
        <BaseField.Error match role="alert" className={styles.error}>
          {error}
        </BaseField.Error>
      )}
    </BaseField.Root>
  );
}

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <BaseInput className={clsx(styles.input, className)} {...rest} />;
}

/** Grows with its text. */
export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea aria-labelledby={use(LabelId)} className={clsx(styles.input, styles.textarea, className)} {...rest} />
  );
}

interface SearchFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchField({ label, onChange, className, ...rest }: SearchFieldProps): ReactNode {
  return (
    <div className={clsx(styles.search, className)}>
      <Search aria-hidden />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={(event) => {
          onChange(event.target.value);
        }}
        {...rest}
      />
    </div>
  );
}
