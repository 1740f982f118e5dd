import { clusters } from './clusters.ts';
import { layers } from './layers.ts';
import type { Places, Plan } from './plan.ts';
import { rings } from './rings.ts';

const LAYOUTS: Record<Plan['kind'], (plan: Plan) => Places> = {
  overview: clusters,
  pages: clusters,
  page: rings,
  focus: rings,
  trace: layers,
  conversation: layers,
};

export function arrange(plan: Plan): Places {
  return LAYOUTS[plan.kind](plan);
}
