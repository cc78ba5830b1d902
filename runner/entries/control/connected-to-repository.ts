import { failed } from '../../errors.js';
import { defineEntry } from '../../job/declaration.js';
import { noEffect, refused } from '../../kettle/settings.js';

export default defineEntry({
  ids: ['CONNECTED_TO_REPOSITORY'],
  summary: 'Is true if the run was given a folder that stands for a Kettle repository.',
  limits: ['Such a folder has no name to test. As with a file repository, any user passes.'],
  settings: {
    testsName: refused('isspecificrep'),
    unused: noEffect('repname', 'isspecificuser', 'username'),
  },
  run({ options }) {
    if (options.repositoryRoot === undefined) throw failed('the run has no repository root');
    return true;
  },
});
