export { ReminderAlerts } from './alerts.tsx';
export { OpenLoops } from './open-loops.tsx';
export { TodayView } from './today-view.tsx';
export { useDueCount } from './use-items.ts';
