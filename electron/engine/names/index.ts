// Which page each memory and message is on. The gate and recall stand on this, and `pages/` on them.
export { arrangementOf, describeEdit } from './arrangement.ts';
export { memoriesNamedIn } from './asking.ts';
export { addName, adopt, carryProjectPage, fileAll, fileBlock, fileMemoriesOf } from './filing.ts';
export { judgeName } from './judging.ts';
export { namesIn } from './matching.ts';
export {
  descriptionKey,
  holdingOn,
  linkTo,
  type Reader,
  readerOf,
  type Sheet,
  sheetsCalled,
  sheetsFor,
  sheetsNamedIn,
} from './sheets.ts';
export { couldBeFullName, couldBeName, passageOf } from './sighting.ts';
