import { Checkbox as BaseCheckbox } from '@base-ui/react/checkbox';
import { Slider as BaseSlider } from '@base-ui/react/slider';
import { Switch as BaseSwitch } from '@base-ui/react/switch';
import { clsx } from 'clsx';
import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './toggles.module.css';

interface ToggleProps {
  /** For screen readers. Not needed inside a `Field`, or with children, which are shown beside it. */
  label?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  children?: ReactNode;
}

function labelled(control: ReactNode, text: ReactNode): ReactNode {
  return text ? (
    <label className={styles.labelled}>
      {control}
      {text}
    </label>
  ) : (
    control
  );
}

export function Switch({ label, onChange, children, ...rest }: ToggleProps): ReactNode {
  return labelled(
    <BaseSwitch.Root
      aria-label={label}
      className={styles.switch}
      onCheckedChange={(next) => {
        onChange(next);
      }}
      {...rest}
    >
      <BaseSwitch.Thumb className={styles.knob} />
    </BaseSwitch.Root>,
    children,
  );
}

export function Checkbox({
  label,
  onChange,
  children,
  ...rest
}: ToggleProps & { indeterminate?: boolean; tabIndex?: number }): ReactNode {
  const Mark = rest.indeterminate ? Minus : Check;
  return labelled(
    <BaseCheckbox.Root
      aria-label={label}
      className={styles.checkbox}
      onCheckedChange={(next) => {
        onChange(next);
      }}
      {...rest}
    >
      <BaseCheckbox.Indicator className={styles.mark}>
        <Mark size={11} aria-hidden />
      </BaseCheckbox.Indicator>
    </BaseCheckbox.Root>,
    children,
  );
}

interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  /** The value in words, for screen readers. */
  valueText?: string;
  disabled?: boolean;
  onChange: (value: number) => void;
  /** When the thumb is let go. */
  onCommit?: (value: number) => void;
  className?: string;
}

export function Slider({ label, valueText, onChange, onCommit, className, ...rest }: SliderProps): ReactNode {
  return (
    <BaseSlider.Root
      className={clsx(styles.slider, className)}
      onValueChange={(next) => {
        onChange(next);
      }}
      onValueCommitted={(next) => onCommit?.(next)}
      {...rest}
    >
      <BaseSlider.Control className={styles.rail}>
        <BaseSlider.Track className={styles.track}>
          <BaseSlider.Indicator className={styles.filled} />
          <BaseSlider.Thumb aria-label={label} aria-valuetext={valueText} className={styles.thumb} />
        </BaseSlider.Track>
      </BaseSlider.Control>
    </BaseSlider.Root>
  );
}
