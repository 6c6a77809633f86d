import "./forms.js";
import "./player.js";
import { enliven } from "./navigation.js";

await enliven();
