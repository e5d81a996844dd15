// Opens the workbench on a static host, where there is no class.

import { readParts, Workbench } from "#web/code/workbench.js";

new Workbench(readParts(), null).open();
