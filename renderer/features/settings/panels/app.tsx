import { Monitor, Moon, Sun, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Button, Field, IconButton, Kbd, Section, Segmented, usePlatform } from '../../../ui/index.ts';
import { acceleratorOf } from '../controls/accelerator.ts';
import { Row, Rows, SwitchRow } from '../controls/rows.tsx';
import { enterSample, useInSample } from '../sample.tsx';
import { type PanelProps, useChange } from '../use-change.ts';

const THEMES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

function ShortcutRow({ settings: { shortcut } }: PanelProps): ReactNode {
  const change = useChange();
  const [listening, setListening] = useState(false);

  function hear(event: KeyboardEvent): void {
    if (!listening || event.key === 'Tab') return;
    // The window's own shortcuts must not act on it.
    event.preventDefault();
    event.stopPropagation();
    const pressed = acceleratorOf(event, navigator.userAgent.includes('Mac'));
    if (pressed !== null) void change({ shortcut: pressed });
    if (pressed !== null || event.key === 'Escape') setListening(false);
  }

  const keys = shortcut === '' ? 'None' : <Kbd keys={shortcut.replace('CommandOrControl', () => '$mod')} />;
  return (
    <Row
      title="Global shortcut"
      hint={listening ? 'Hold Ctrl, Alt or ⌘ and press a key. Esc cancels.' : 'Opens the composer from any app.'}
    >
      <Button onClick={() => setListening(true)} onKeyDown={hear} onBlur={() => setListening(false)}>
        <span className="visually-hidden">Change the shortcut: </span>
        {listening ? 'Press the keys…' : keys}
      </Button>
      {shortcut !== '' && <IconButton icon={X} label="Use no shortcut" onClick={() => void change({ shortcut: '' })} />}
    </Row>
  );
}

export function AppPanel({ settings }: PanelProps): ReactNode {
  const change = useChange();
  const platform = usePlatform();
  const inSample = useInSample();
  return (
    <>
      <Section title="Appearance">
        <Rows>
          <Field row label="Theme" hint="For every view.">
            <Segmented
              label="Theme"
              value={settings.theme}
              options={THEMES}
              onChange={(theme) => void change({ theme })}
            />
          </Field>
        </Rows>
      </Section>
      <Section title="Desktop" hint={platform.kind === 'browser' && 'These apply to the desktop app, not to this tab.'}>
        <Rows>
          <SwitchRow
            settings={settings}
            name="keepRunning"
            label="Keep running in the tray"
            hint="Background work goes on when the window is closed."
          />
          <ShortcutRow settings={settings} />
        </Rows>
      </Section>
      {!inSample && (
        <Section title="Getting started">
          <Rows>
            <Row title="The welcome" hint="Four steps. Your settings stay as they are.">
              <Button onClick={() => void change({ welcomed: false })}>Show it again</Button>
            </Row>
            <Row title="The sample" hint="A model-written history, in a store of its own.">
              <Button onClick={() => void enterSample(platform)}>Try the sample</Button>
            </Row>
          </Rows>
        </Section>
      )}
    </>
  );
}
