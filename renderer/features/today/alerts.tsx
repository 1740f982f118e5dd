import { BellRing, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import type { Item } from '#shared/api/today.ts';
import { type Alert, alertsFor, watchReminders } from '#shared/reminder-watch.ts';
import { Button, IconButton, navigate, useClient, useEngineEvent, usePlatform, useQuery } from '../../ui/index.ts';
import styles from './alerts.module.css';
import { SnoozeMenu } from './snooze-menu.tsx';
import { useItemActions } from './use-items.ts';

/** A page that is not served from this machine, or over HTTPS, has no notifications. */
function permission(): NotificationPermission {
  return 'Notification' in window ? Notification.permission : 'denied';
}

const onScreen = new Set<Notification>();

function notify({ title, body }: Alert): void {
  const notification = new Notification(title, { body, requireInteraction: true });
  onScreen.add(notification);
  notification.addEventListener('close', () => onScreen.delete(notification));
  notification.addEventListener('click', () => {
    window.focus();
    navigate('/today');
    notification.close();
  });
}

/** In the desktop app the shell shows the system's notifications, and there is nothing to allow. */
export function AllowNotifications(): ReactNode {
  const [granted, setGranted] = useState(permission);
  if (usePlatform().kind !== 'browser' || granted !== 'default') return null;
  return (
    <Button variant="ghost" icon={BellRing} onClick={() => void Notification.requestPermission().then(setGranted)}>
      Allow notifications
    </Button>
  );
}

function Actions({ item }: { item: Item }): ReactNode {
  const actions = useItemActions(item);
  return (
    <>
      <Button size="sm" variant="primary" busy={actions.pending} onClick={() => void actions.act('done')}>
        Done
      </Button>
      <SnoozeMenu actions={actions} trigger={<Button size="sm">Snooze</Button>} />
    </>
  );
}

/** Reminders whose time has come. Unlike a toast, each stays until it is dealt with, here or anywhere else. */
export function ReminderAlerts(): ReactNode {
  const client = useClient();
  const { kind } = usePlatform();
  // Only ids are kept, so that one which is forgotten goes from here too.
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const open = useQuery('reminders.list', {}, { enabled: ids.size > 0 }).data?.reminders ?? [];
  useEngineEvent('forgotten', () => {
    for (const notification of onScreen) notification.close();
  });

  useEffect(() => {
    const mayNotify = (): boolean => kind === 'browser' && permission() === 'granted';
    const { look, stop } = watchReminders(client, {
      canShow: () => (kind === 'desktop' ? document.hasFocus() : !document.hidden || mayNotify()),
      show(fired) {
        setIds((before) => before.union(new Set(fired.map(({ id }) => id))));
        if (mayNotify() && !document.hasFocus()) alertsFor(fired).forEach(notify);
      },
      // The window says by itself when the engine is out of reach.
      failed: console.warn,
    });
    window.addEventListener('focus', look);
    return () => {
      window.removeEventListener('focus', look);
      stop();
    };
  }, [client, kind]);

  const ringing = open.filter(({ id, due }) => due && ids.has(id));
  return alertsFor(ringing).map(({ title, body, items }) => (
    <div key={items[0]?.id} role="alert" className={styles.alert}>
      <BellRing aria-hidden />
      <div>
        <Link href="/today" dir="auto">
          {title}
        </Link>
        <p>{body}</p>
        {items.length === 1 && items[0] && <Actions item={items[0]} />}
      </div>
      <IconButton
        size="sm"
        icon={X}
        label="Dismiss"
        onClick={() => setIds((before) => before.difference(new Set(items.map(({ id }) => id))))}
      />
    </div>
  ));
}
