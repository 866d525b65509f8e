import Alpine from 'alpinejs';
import * as accounts from './accounts.js';
import { RECIPES } from './recipes.js';
import { read, write } from './storage.js';
import './main.css';

const PRIVATE = ['favourites', 'list'];
const VIEWS = [...PRIVATE, 'signin', 'signup'];
const blankForm = () => ({ name: '', email: '', password: '' });

Alpine.data('app', () => ({
  view: 'recipes', recipe: RECIPES[0], servings: 1, query: '', notice: '', returnTo: '#/',
  user: null, form: blankForm(), error: '', favourites: [], list: [],

  init() {
    this.loadUser();
    this.route();
  },
  route() {
    const [, page, id] = location.hash.split('/');
    if (PRIVATE.includes(page) && !this.user) {
      this.returnTo = location.hash;
      return location.replace('#/signin');
    }
    const recipe = page === 'recipe' && RECIPES.find((r) => r.id === id);
    if (recipe) Object.assign(this, { recipe, servings: recipe.serves });
    this.view = recipe ? 'recipe' : VIEWS.includes(page) ? page : 'recipes';
    this.query = this.notice = this.error = '';
  },

  loadUser() {
    this.user = accounts.currentUser();
    this.favourites = this.user ? read(`${this.user.email}:favourites`, []) : [];
    this.list = this.user ? read(`${this.user.email}:list`, []) : [];
  },
  save(key) {
    write(`${this.user.email}:${key}`, this[key]);
  },
  askToSignIn() {
    this.returnTo = location.hash || '#/';
    location.hash = '#/signin';
  },
  async submit() {
    try {
      await (this.view === 'signup' ? accounts.signUp : accounts.signIn)(this.form);
    } catch (error) {
      this.error = error.message;
      return;
    }
    this.form = blankForm();
    this.loadUser();
    location.replace(this.returnTo);
    this.returnTo = '#/';
  },
  signOut() {
    accounts.signOut();
    this.loadUser();
    location.hash = '#/';
  },

  get shown() {
    const query = this.query.trim().toLowerCase();
    return RECIPES.filter((r) => this.view !== 'favourites' || this.isFavourite(r))
      .filter((r) => [r.title, ...r.ingredients.map((i) => i.name)].some((text) => text.toLowerCase().includes(query)));
  },
  isFavourite(recipe) {
    return this.favourites.includes(recipe.id);
  },
  toggleFavourite(recipe) {
    if (!this.user) return this.askToSignIn();
    this.favourites = this.isFavourite(recipe) ? this.favourites.filter((id) => id !== recipe.id) : [...this.favourites, recipe.id];
    this.save('favourites');
  },

  get ingredients() {
    return this.recipe.ingredients.map((i) => ({ ...i, amount: (i.amount * this.servings) / this.recipe.serves }));
  },
  describe({ amount, unit, name }) {
    return [Number(amount.toFixed(2)), unit, name].filter((part) => part !== '').join(' ');
  },

  addToList() {
    if (!this.user) return this.askToSignIn();
    for (const item of this.ingredients) {
      const existing = this.list.find((i) => i.name === item.name && i.unit === item.unit);
      if (!existing) this.list.push({ ...item, bought: false });
      else Object.assign(existing, { amount: item.amount + (existing.bought ? 0 : existing.amount), bought: false });
    }
    this.save('list');
    this.notice = `Added ${this.recipe.title} for ${this.servings} to your shopping list.`;
  },
  toggleBought(item) {
    item.bought = !item.bought;
    this.save('list');
  },
  removeItem(index) {
    this.list.splice(index, 1);
    this.save('list');
  },
  clearBought() {
    this.list = this.list.filter((i) => !i.bought);
    this.save('list');
  },
}));

Alpine.start();
